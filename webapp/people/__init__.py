"""Who is calling: a browser, the instructor or a student."""
