package example

import java.io.File
import javax.imageio.ImageIO
import org.oclvision.hog.{HogDetector, HogModel}
import org.oclvision.{Accelerator, HostImage}
import scala.jdk.CollectionConverters.*
import scala.util.Using

/** Prints where the people in a picture are, and how many. */
@main def countPeople(file: String): Unit =
  val picture = HostImage.of(ImageIO.read(File(file)))
  Using.resource(Accelerator.open()): gpu =>
    val people = Using.resource(HogDetector.create(gpu, HogModel.people()))(_.detect(picture).asScala)
    for person <- people.sortBy(_.x) do
      println(s"${person.width}x${person.height} at ${person.x}, ${person.y}")
    println(s"${people.size} people")
