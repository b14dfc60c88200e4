"""Text to a typed tree with spans. Lark stays inside."""
