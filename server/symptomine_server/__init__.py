"""The MCP server and the command line, both thin over the symptomine library."""
