"""Being a package, it has its browser closed before any other test begins."""
