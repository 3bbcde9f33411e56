"""What is kept on disk: journals, record files and the config."""
