"""Dialogs. They open without blocking, and delete themselves when closed."""
