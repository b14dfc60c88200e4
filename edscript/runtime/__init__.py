"""Values, scopes, verbs and built-ins. Gives results and events, and prints nothing."""
