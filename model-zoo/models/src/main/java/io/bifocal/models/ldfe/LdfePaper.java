package io.bifocal.models.ldfe;

import io.bifocal.models.Published;
import io.bifocal.models.ldfe.LdfeConfig.Backbone;
import java.util.List;
import java.util.Map;

/** The paper's results. M³FD and VEDAI are left out: several splits of their sizes are in use. */
final class LdfePaper {
    private LdfePaper() {}

    static List<Published> results(Backbone backbone) {
        return switch (backbone) {
            case V8 ->
                results("CSPDarknet53v8", ap(.799, .605), ap(.978, .685), flir(.829, .767, .797, .451), ap(.788, .372));
            case V5 ->
                results("CSPDarknet53v5", ap(.795, .601), ap(.976, .684), flir(.821, .763, .791, .440), ap(.791, .370));
            case RESNET50 ->
                results("ResNet50", ap(.794, .599), ap(.973, .682), flir(.819, .761, .789, .438), ap(.782, .365));
        };
    }

    private static List<Published> results(
            String backbone,
            Map<String, Double> droneVehicle,
            Map<String, Double> llvip,
            Map<String, Double> flir,
            Map<String, Double> kaist) {
        String table = "LDFE with " + backbone + ", Table ";
        return List.of(
                new Published("DroneVehicle", 8980, table + 2, droneVehicle),
                new Published("LLVIP", 3463, table + 3, llvip),
                new Published("FLIR-Aligned", 1013, table + 4, flir),
                new Published("KAIST", 2252, table + 5, kaist));
    }

    private static Map<String, Double> ap(double map50, double map) {
        return Map.of("ultralyticsMap50", map50, "ultralyticsMap", map);
    }

    private static Map<String, Double> flir(double precision, double recall, double f1, double map) {
        return Map.of("precision", precision, "recall", recall, "f1", f1, "ultralyticsMap", map);
    }
}
