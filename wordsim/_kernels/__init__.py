"""The compiled loops. They trust their arguments: the layers above check them."""
