/* One step in training the two networks of casino_p2p/bots/network/network.py.
 *
 *     train warm-up  SEED FIRST END TOTAL [LAST]
 *     train lessons  SEED FIRST END TOTAL FITTED WARMED
 *     train rival    SEED FIRST END TOTAL WARMED LESSONS [LAST]
 *     train value    SEED FIRST END TOTAL WARMED RIVAL [LAST]
 *
 * It does the part from FIRST up to END of a stage's TOTAL, and writes the result to standard
 * output. LAST is the result of the step before, unless FIRST is 0. FITTED has the play-outs'
 * scores as floats. The other files are the results of earlier stages: see stages.py.
 */
#include "cards.h"
#include "files.h"
#include "game.h"
#include "network.h"
#include "playouts.h"
#include "practice.h"
#include "searcher.h"

#include "rival.h"

#define SPREAD 0.01f /* of the first weights */
#define WARM_UP_RATE 9e-5f
#define PRACTICE_RATE 7e-5f

static Network network, rival;

static void randomise(void) {
    for (int row = 0; row < ROWS; row++)
        for (int i = 0; i < UNITS; i++)
            network.rows[row].parts[i / 16][i % 16] = SPREAD * (2 * uniform() - 1);
}

static void write_result(const void *result, size_t size) {
    if (fwrite(result, 1, size, stdout) != size || fflush(stdout))
        fail("cannot write", "the result");
}

static Lesson *room_for_lessons(long count) {
    Lesson *lessons = calloc(count, sizeof(Lesson));
    if (!lessons)
        fail("out of memory for", "the lessons");
    return lessons;
}

static void warm_up_step(Span span, char **files) {
    if (span.first)
        load(&network, sizeof network, files[0]);
    else
        randomise();
    train_by_playing(&network, NULL, span, WARM_UP_RATE);
    write_result(&network, sizeof network);
}

static void lessons_step(Span span, char **files) {
    long count = span.end - span.first;
    Lesson *lessons = room_for_lessons(count);
    load(&fitted, sizeof fitted, files[0]);
    load(&network, sizeof network, files[1]);
    collect_lessons(&network, lessons, count);
    write_result(lessons, count * sizeof(Lesson));
    free(lessons);
}

static void rival_step(Span span, char **files) {
    long count = file_size(files[1]) / sizeof(Lesson);
    Lesson *lessons = room_for_lessons(count);
    load(lessons, count * sizeof(Lesson), files[1]);
    load(&network, sizeof network, files[span.first ? 2 : 0]);
    if (!span.first) { /* which rows are rare is counted afresh */
        memset(network.uses, 0, sizeof network.uses);
        network.samples = 0;
    }
    train_rival(&network, lessons, count, span);
    write_result(&network, sizeof network);
    free(lessons);
}

static void value_step(Span span, char **files) {
    load(&rival, sizeof rival, files[1]);
    load(&network, sizeof network, files[span.first ? 2 : 0]);
    train_by_playing(&network, &rival, span, PRACTICE_RATE);
    write_result(&network, sizeof network);
}

int main(int argc, char **argv) {
    if (argc < 6)
        fail("usage:", "train STAGE SEED FIRST END TOTAL FILE...");
    const char *stage = argv[1];
    seed = number(argv[2]);
    Span span = {number(argv[3]), number(argv[4]), number(argv[5])};
    int files = argc - 6, continued = span.first > 0;
    if (!strcmp(stage, "warm-up") && files == continued)
        warm_up_step(span, argv + 6);
    else if (!strcmp(stage, "lessons") && files == 2)
        lessons_step(span, argv + 6);
    else if (!strcmp(stage, "rival") && files == 2 + continued)
        rival_step(span, argv + 6);
    else if (!strcmp(stage, "value") && files == 2 + continued)
        value_step(span, argv + 6);
    else
        fail("unknown stage, or the wrong number of files:", stage);
    return 0;
}
