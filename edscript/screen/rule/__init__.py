"""What `rule` answers. `pages` is the way in."""
