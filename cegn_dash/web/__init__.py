"""The Dash application: its factory, routes and screens."""
