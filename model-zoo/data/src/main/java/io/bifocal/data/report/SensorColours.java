package io.bifocal.data.report;

import io.bifocal.data.Problem;
import io.bifocal.data.Problem.Kind;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds swapped sensors by their colours. A grey photograph beside a false-colour thermal image is in order, so a pair
 * is judged against the rest of its dataset.
 */
final class SensorColours {
    /** Colourfulness, of 255: grey sensors measure up to 2, photographs 5 to 100, and thermal palettes over 120. */
    private static final int GREY = 2;

    private static final int COLOURED = 5;
    private static final int PALETTE = 110;

    private final List<String> greyBesideColour = new ArrayList<>();
    private final List<String> paletteBesidePhotograph = new ArrayList<>();
    private int pairs;
    private int greyAux;
    private int paletteAux;
    private int paletteRgb;

    void add(String file, int rgb, int aux) {
        pairs++;
        greyAux += aux <= GREY ? 1 : 0;
        paletteAux += aux >= PALETTE ? 1 : 0;
        paletteRgb += rgb >= PALETTE ? 1 : 0;
        if (rgb <= GREY && aux >= COLOURED) {
            greyBesideColour.add(file);
        } else if (rgb >= PALETTE && aux > GREY && aux < PALETTE) {
            paletteBesidePhotograph.add(file);
        }
    }

    List<Problem> problems() {
        boolean falseColour = isMost(paletteAux);
        if (!falseColour && (isMost(greyBesideColour.size()) || (isMost(paletteRgb) && !isMost(greyAux)))) {
            return List.of(new Problem(
                    ".",
                    "Most colour images look like the second sensor's, and most of the second sensor's like"
                            + " photographs. If they are swapped, exchange their folders' names or their patterns.",
                    Kind.SWAPPED_SENSORS));
        }
        List<String> swapped = falseColour ? paletteBesidePhotograph : isMost(greyAux) ? greyBesideColour : List.of();
        return swapped.stream()
                .map(file -> new Problem(
                        file,
                        "Unlike the other pairs, this looks like the second sensor's image, and its partner like a"
                                + " photograph. If they are swapped, exchange them.",
                        Kind.SWAPPED_SENSORS))
                .toList();
    }

    private boolean isMost(int count) {
        return 2 * count > pairs;
    }
}
