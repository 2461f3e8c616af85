-- The spellings in a cell of targets or answers: under most scorers, the cell itself.
create macro parse_spellings(cell) as [cell];
