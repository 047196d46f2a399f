package example

import java.io.File
import javax.imageio.ImageIO
import org.oclvision.Accelerator
import org.oclvision.HostImage
import org.oclvision.hog.HogDetector
import org.oclvision.hog.HogModel

/** Prints where the people in a picture are, and how many. */
fun main(arguments: Array<String>) {
    val picture = HostImage.of(ImageIO.read(File(arguments[0])))
    Accelerator.open().use { gpu ->
        val people = HogDetector.create(gpu, HogModel.people()).use { it.detect(picture) }
        people.sortedBy { it.x }.forEach { println("${it.width}x${it.height} at ${it.x}, ${it.y}") }
        println("${people.size} people")
    }
}
