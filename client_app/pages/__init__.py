"""What the pages of every area share."""
