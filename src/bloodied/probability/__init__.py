"""Working with chances, exactly or by sampling. Nothing here knows of creatures or games."""
