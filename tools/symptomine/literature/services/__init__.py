"""One client for each service. Nothing else in the package touches the network for papers."""
