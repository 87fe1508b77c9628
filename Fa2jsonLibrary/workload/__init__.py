"""Many operations at once: generated histories, bursts and churn."""
