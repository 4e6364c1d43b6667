"""What `beast changes` found, as data, words and charts."""
