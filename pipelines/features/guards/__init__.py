"""The user's own rules, enforced live: where they are kept, and how they fared."""
