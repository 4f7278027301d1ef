"""The one catalogue of figures and tables, from which every interface and export draws."""
