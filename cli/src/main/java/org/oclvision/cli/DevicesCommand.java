package org.oclvision.cli;

import java.util.List;
import java.util.Locale;
import org.oclvision.Accelerator;
import org.oclvision.ComputeDevice;
import org.oclvision.cli.support.Command;
import org.oclvision.cli.support.DeviceOptions;
import org.oclvision.cli.support.Json;
import org.oclvision.cli.support.Table;
import org.oclvision.cli.support.Terminal;
import org.oclvision.cli.support.Units;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@CommandLine.Command(name = "devices", description = "Lists the OpenCL devices.")
final class DevicesCommand implements Command {
  @Option(names = "--json", description = "Prints every property, as JSON.")
  boolean json;

  @Mixin DeviceOptions deviceOptions = new DeviceOptions();

  @Override
  public void run(Terminal terminal) {
    List<ComputeDevice> devices = Accelerator.devices();
    if (devices.isEmpty() || deviceOptions.namesDevice()) {
      // With no device at all, this throws the library's advice on what to install.
      devices = List.of(deviceOptions.chosenDevice());
    }
    if (json) {
      terminal.result(Json.pretty(devices));
    } else {
      devices.forEach(device -> terminal.result(device + "\n" + describe(device).indent(3)));
    }
  }

  private static String describe(ComputeDevice device) {
    String memory =
        Units.bytes(device.globalMemoryBytes())
            + (device.sharesHostMemory() ? ", shared with the host" : "");
    String images = device.maxImageWidth() + "x" + device.maxImageHeight();
    String sharing = device.sharedVirtualMemory().name();
    return new Table()
        .row("Vendor", device.vendor())
        .row("Driver", device.driverVersion())
        .row("Version", device.version())
        .row("Compiler", device.hasCompiler() ? device.languageVersion() : "none")
        .row("Compute units", device.computeUnits())
        .row("Memory", memory)
        .row("Largest buffer", Units.bytes(device.maxAllocationBytes()))
        .row("Local memory", Units.bytes(device.localMemoryBytes()))
        .row("Largest work-group", device.maxWorkGroupSize())
        .row("Alignment", Units.bytes(device.alignmentBytes()))
        .row("Images", device.hasImages() ? "up to " + images : "none")
        .row("Double precision", device.hasDoubles() ? "yes" : "no")
        .row("Shared virtual memory", sharing.toLowerCase(Locale.ROOT).replace('_', ' '))
        .toString();
  }
}
