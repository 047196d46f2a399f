package org.oclvision.pose;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.oclvision.pose.Candidates.Link;

/** Joins peaks into people, taking the best limbs first, by the rules of OpenPose's GPU builds. */
final class Assembly {
  private static final int NONE = -1;
  private static final int FEWEST_PARTS_BESIDE_FEET = 5;
  private static final float VISIBLE_SCORE = 0.05f;

  /** A person in the making. One that was fused into another has no parts. */
  private static final class Body {
    final int age;
    final int[] peakOfPart;
    int partBits;
    double total;

    Body(int age, int parts) {
      this.age = age;
      this.peakOfPart = new int[parts];
      Arrays.fill(peakOfPart, NONE);
    }
  }

  private final BodyLayout layout;
  private final List<Keypoint> peaks;
  private final @Nullable Body[] owners;
  private final List<Body> bodies = new ArrayList<>();

  private Assembly(BodyLayout layout, List<Keypoint> peaks) {
    this.layout = layout;
    this.peaks = peaks;
    this.owners = new Body[peaks.size()];
  }

  /** In the order in which they were begun. */
  static List<Person> people(BodyLayout layout, Candidates candidates, Thresholds thresholds) {
    Assembly assembly = new Assembly(layout, candidates.peaks());
    Link[] bestFirst = candidates.links().toArray(new Link[0]);
    Arrays.sort(bestFirst);
    for (Link link : bestFirst) {
      assembly.add(link);
    }
    int feet = thresholds.distrustsFeet() ? assembly.footBits() : 0;
    List<Person> people = assembly.passing(thresholds, feet);
    return people.isEmpty() && feet != 0 ? assembly.passing(thresholds, 0) : people;
  }

  /** Those with the largest product of score and size, in the order that they had. */
  static List<Person> mostProminent(List<Person> people, int count) {
    if (people.size() <= count) {
      return people;
    }
    double[] prominence = people.stream().mapToDouble(Assembly::prominence).toArray();
    return IntStream.range(0, people.size())
        .boxed()
        .sorted(Comparator.comparingDouble(i -> -prominence[i]))
        .limit(count)
        .sorted()
        .map(people::get)
        .toList();
  }

  private static double prominence(Person person) {
    List<Keypoint> visible =
        person.keypoints().stream().filter(point -> point.score() > VISIBLE_SCORE).toList();
    if (visible.isEmpty()) {
      return 0;
    }
    var xs = visible.stream().mapToDouble(Keypoint::x).summaryStatistics();
    var ys = visible.stream().mapToDouble(Keypoint::y).summaryStatistics();
    return person.score() * Math.sqrt((xs.getMax() - xs.getMin()) * (ys.getMax() - ys.getMin()));
  }

  private void add(Link link) {
    BodyLayout.Limb limb = layout.limbs().get(link.kind());
    Body first = owners[link.from()];
    Body second = owners[link.to()];
    if (first != null && second != null) {
      join(first, second, link);
    } else if (first != null) {
      extend(first, limb.to(), link.to(), link.score());
    } else if (second != null) {
      extend(second, limb.from(), link.from(), link.score());
    } else {
      Body body = new Body(bodies.size(), layout.parts().size());
      bodies.add(body);
      extend(body, limb.from(), link.from(), 0);
      extend(body, limb.to(), link.to(), link.score());
    }
  }

  private void extend(Body body, int part, int peak, float limbScore) {
    if (body.peakOfPart[part] == NONE) {
      give(body, part, peak);
      body.total += (double) peaks.get(peak).score() + limbScore;
    }
  }

  private void join(Body first, Body second, Link link) {
    if (first == second) {
      first.total += link.score();
    } else if ((first.partBits & second.partBits) == 0) {
      Body older = first.age < second.age ? first : second;
      Body younger = older == first ? second : first;
      for (int part = 0; part < younger.peakOfPart.length; part++) {
        if (younger.peakOfPart[part] != NONE) {
          give(older, part, younger.peakOfPart[part]);
        }
      }
      older.total += younger.total + link.score();
      younger.partBits = 0;
    }
  }

  private void give(Body body, int part, int peak) {
    body.peakOfPart[part] = peak;
    body.partBits |= 1 << part;
    owners[peak] = body;
  }

  private int footBits() {
    int bits = 0;
    for (int part = 0; part < layout.parts().size(); part++) {
      bits |= layout.parts().get(part).isOnFoot() ? 1 << part : 0;
    }
    return bits;
  }

  /** The parts in {@code feet} do not count, and ask for more of the others. */
  private List<Person> passing(Thresholds thresholds, int feet) {
    List<Person> people = new ArrayList<>();
    for (Body body : bodies) {
      int count = Integer.bitCount(body.partBits & ~feet);
      int fewest =
          (body.partBits & feet) != 0 ? FEWEST_PARTS_BESIDE_FEET : thresholds.fewestParts();
      if (count >= fewest && body.total / count >= thresholds.meanScore()) {
        people.add(toPerson(body));
      }
    }
    return people;
  }

  private Person toPerson(Body body) {
    List<Keypoint> keypoints = new ArrayList<>(body.peakOfPart.length);
    for (int peak : body.peakOfPart) {
      if (peak != NONE) {
        keypoints.add(peaks.get(peak));
      }
    }
    int scored = layout.parts().size() + layout.limbs().size();
    return new Person(layout, keypoints, (float) (body.total / scored));
  }
}
