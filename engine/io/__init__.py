"""Reading and writing files: text, spreadsheets and PNG images, and the rule for which files may be replaced."""
