"""The third seat: the student attacks a changed rule, states a bound for it, and proves one."""
