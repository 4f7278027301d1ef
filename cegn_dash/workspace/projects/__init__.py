"""Projects in a server's data folder, and the changes that users make to them."""
