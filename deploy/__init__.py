"""What deploying needs: a sample nginx configuration, and a check of the image."""
