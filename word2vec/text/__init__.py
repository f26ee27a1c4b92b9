"""From files to tokens to ids. The models need only the result, a `Corpus`."""
