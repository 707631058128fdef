"""What a deployer cares about: the settings, the secret, proxies and protective headers."""
