"""The local web view. Like the command line, it parses, calls the library and renders."""
