"""The model step: a small pack of redacted quotes goes out, with consent, and checked themes come back."""
