"""A randomised trial of one kind of feedback. Hooks import `assignment`, so this file imports nothing."""
