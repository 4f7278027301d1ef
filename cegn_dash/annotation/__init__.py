"""What is known of each species' genes: ids, symbols, terms and orthologs."""
