"""The language model behind `--accurate`, and our heads on it. Needs PyTorch."""
