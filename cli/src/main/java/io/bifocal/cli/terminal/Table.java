package io.bifocal.cli.terminal;

import java.util.ArrayList;
import java.util.List;

/** Rows in aligned columns. A column that holds only numbers is aligned to the right. */
public final class Table {
    private final List<List<String>> rows = new ArrayList<>();

    public Table(String... header) {
        this(List.of(header));
    }

    public Table(List<String> header) {
        rows.add(header);
    }

    public Table row(String... cells) {
        return row(List.of(cells));
    }

    public Table row(List<String> cells) {
        rows.add(cells.stream().map(cell -> cell.replace('\n', ' ')).toList());
        return this;
    }

    @Override
    public String toString() {
        var format = new StringBuilder();
        for (int column = 0; column < rows.getFirst().size(); column++) {
            int index = column;
            List<String> cells = rows.stream().map(row -> row.get(index)).toList();
            boolean numbers = cells.stream().skip(1).allMatch(cell -> cell.matches("[-+0-9.,e]*"));
            int width = cells.stream().mapToInt(String::length).reduce(1, Math::max);
            format.append(numbers ? "%" : "%-").append(width).append("s  ");
        }
        var text = new StringBuilder();
        rows.forEach(
                row -> text.append(format.toString().formatted(row.toArray()).stripTrailing())
                        .append('\n'));
        return text.toString();
    }
}
