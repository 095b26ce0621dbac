"""The server, its pages and the report's page."""
