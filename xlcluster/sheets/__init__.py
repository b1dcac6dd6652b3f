"""Each sheet's blocks: a formula beside the array that it must equal."""
