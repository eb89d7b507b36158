"""What the assistant's last reply means for a short answer: what it asked for, and what it proposed."""
