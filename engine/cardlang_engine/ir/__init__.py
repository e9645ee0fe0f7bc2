"""The one lowering of effects to a few kinds of statement: loops, branches, calls and decisions."""
