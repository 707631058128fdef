"""The rule sets. Each has its rules, and any search, reasons or levels of its own."""
