"""From a patient's findings to the diseases that may explain them."""
