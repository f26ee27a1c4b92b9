"""What makes training faster and changes no result. None of it is needed to follow a step."""
