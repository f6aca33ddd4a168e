"""Build and run other people's programs under limits. This is not a sandbox."""
