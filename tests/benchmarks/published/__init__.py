"""Published card sets, compiled unedited. Only the rules files are ours: the lists stay with their publishers."""
