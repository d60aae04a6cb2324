"""What a host does with a database: back it up, copy it and watch over it."""
