"""One module for each page of the studio, with the calls that its script makes."""
