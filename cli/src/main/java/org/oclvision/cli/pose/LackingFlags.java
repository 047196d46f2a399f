package org.oclvision.cli.pose;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.oclvision.cli.support.UsageException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * OpenPose's flags that we lack. They are refused by name, unless they ask for what we do anyway.
 */
final class LackingFlags {
  private static final Map<String, String> REASONS = new LinkedHashMap<>();

  private static final Map<String, List<String>> HARMLESS_VALUES =
      Map.of(
          "display", List.of("0", "-1"),
          "render_pose", List.of("0", "1", "2", "-1"),
          "body", List.of("1"),
          "num_gpu", List.of("1", "-1"),
          "output_resolution", List.of("-1x-1"),
          "write_coco_json_variants", List.of("1"));

  private static final List<String> SWITCHES =
      words(
          """
          face hand flir_camera frame_flip frames_repeat process_real_time frame_undistort 3d
          identification fullscreen no_gui_verbose write_video_with_audio heatmaps_add_parts
          heatmaps_add_bkg heatmaps_add_PAFs disable_multi_thread
          """);

  static {
    lack(
        "only bodies are estimated",
        """
        body face face_detector face_net_resolution face_render face_render_threshold
        face_alpha_pose face_alpha_heatmap hand hand_detector hand_net_resolution hand_scale_number
        hand_scale_range hand_render hand_render_threshold hand_alpha_pose hand_alpha_heatmap
        write_coco_json_variants write_coco_json_variant
        """);
    lack(
        "inputs are read once, as they are",
        """
        flir_camera flir_camera_index ip_camera frame_flip frame_rotate
        frames_repeat process_real_time camera_parameter_path frame_undistort fps_max
        """);
    lack(
        "each frame is estimated alone, in 2-D",
        """
        3d 3d_min_views 3d_views identification tracking ik_threads write_video_3d
        write_video_adam write_bvh
        """);
    lack(
        "--write_images and --write_video save pictures, at the input's size and times, without sound",
        """
        display fullscreen no_gui_verbose render_pose output_resolution write_video_fps
        write_video_with_audio
        """);
    lack(
        "--part_to_show draws the maps",
        """
        write_heatmaps write_heatmaps_format heatmaps_add_parts heatmaps_add_bkg heatmaps_add_PAFs
        heatmaps_scale
        """);
    lack("use --write_json", "write_keypoint write_keypoint_format udp_host udp_port");
    lack("give --device once for each device", "num_gpu num_gpu_start");
    lack("--timings shows where the time goes", "profile_speed cli_verbose logging_level");
    lack("it can be left out", "disable_multi_thread upsampling_ratio");
  }

  private LackingFlags() {}

  static void addTo(CommandSpec command) {
    REASONS.forEach(
        (flag, reason) ->
            command.addOption(
                OptionSpec.builder("--" + flag)
                    .type(String.class)
                    .arity("0..1")
                    .fallbackValue("true")
                    .hidden(true)
                    .build()));
  }

  static void refuseGiven(CommandSpec command) {
    for (OptionSpec option : command.options()) {
      String flag = option.longestName().substring("--".length());
      String reason = REASONS.get(flag);
      if (reason != null && option.getValue() instanceof String value && !isHarmless(flag, value)) {
        throw new UsageException("OpenPose's --" + flag + " is not supported: " + reason);
      }
    }
  }

  private static boolean isHarmless(String flag, String value) {
    return value.isEmpty()
        || (SWITCHES.contains(flag) && FlagValues.isOff(value))
        || HARMLESS_VALUES.getOrDefault(flag, List.of()).contains(value);
  }

  private static void lack(String reason, String flags) {
    words(flags).forEach(flag -> REASONS.put(flag, reason));
  }

  private static List<String> words(String text) {
    return List.of(text.strip().split("\\s+"));
  }
}
