package io.bifocal.orchestrator.spec;

import io.bifocal.data.corruption.Corruption;
import io.bifocal.models.Settings;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The {@code robustness} section: the severities at which to test each corruption, and whether to score by scene. */
public record Robustness(
        List<Integer> overexposure,
        List<Integer> lowLight,
        List<Integer> fog,
        List<Integer> noise,
        List<Integer> blur,
        List<Integer> jpeg,
        List<Integer> misalignment,
        List<Integer> thermalContrast,
        List<Integer> depthHoles,
        List<Integer> rgbLost,
        List<Integer> auxLost,
        boolean scenes) {

    private static final String SECTION = "robustness";
    private static final String ALL = "all";

    /** The key that stands for every corruption that has no key of its own in the file. */
    private record Shorthand(List<Integer> all) {
        Shorthand {
            all = checked(ALL, all);
        }
    }

    public Robustness {
        overexposure = checked("overexposure", overexposure);
        lowLight = checked("lowLight", lowLight);
        fog = checked("fog", fog);
        noise = checked("noise", noise);
        blur = checked("blur", blur);
        jpeg = checked("jpeg", jpeg);
        misalignment = checked("misalignment", misalignment);
        thermalContrast = checked("thermalContrast", thermalContrast);
        depthHoles = checked("depthHoles", depthHoles);
        rgbLost = checked("rgbLost", rgbLost);
        auxLost = checked("auxLost", auxLost);
    }

    /** Each severity is a pass over the test data, so by default only the paper's test is run. */
    static Robustness of(Map<String, ?> given) {
        var own = new LinkedHashMap<>(given);
        List<Integer> overexposure = List.of(1, 2, 3, 4, 5);
        List<Integer> rest = List.of();
        if (given.containsKey(ALL)) {
            rest = Settings.override(new Shorthand(rest), Collections.singletonMap(ALL, own.remove(ALL)), SECTION)
                    .all();
            overexposure = rest;
        }
        var defaults = new Robustness(overexposure, rest, rest, rest, rest, rest, rest, rest, rest, rest, rest, true);
        return Settings.override(defaults, own, SECTION);
    }

    public List<Integer> severities(Corruption corruption) {
        return switch (corruption) {
            case OVEREXPOSURE -> overexposure;
            case LOW_LIGHT -> lowLight;
            case FOG -> fog;
            case NOISE -> noise;
            case BLUR -> blur;
            case JPEG -> jpeg;
            case MISALIGNMENT -> misalignment;
            case THERMAL_CONTRAST -> thermalContrast;
            case DEPTH_HOLES -> depthHoles;
            case RGB_LOST -> rgbLost;
            case AUX_LOST -> auxLost;
        };
    }

    /** Those that are to be tested. */
    public List<Corruption> corruptions() {
        return Arrays.stream(Corruption.values())
                .filter(corruption -> !severities(corruption).isEmpty())
                .toList();
    }

    private static List<Integer> checked(String key, List<Integer> severities) {
        severities.forEach(severity -> Settings.requireRange(key, severity, 1, Corruption.MAX_SEVERITY));
        return severities.stream().distinct().sorted().toList();
    }
}
