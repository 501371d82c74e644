"""What people decide, and what assistants propose to them."""
