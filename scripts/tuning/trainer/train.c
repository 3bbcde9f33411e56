/* Trains the two networks of casino_p2p/bots/network/network.py, from random weights.
 *
 *     train DEALS SEED FITTED VALUE RIVAL
 *
 * FITTED has the play-outs' scores, and VALUE and RIVAL get the networks' weights, all as floats.
 * Standard output gets some rounds with the value of each move, which tune-bots has the Python
 * side work out again.
 */
#include "cards.h"
#include "game.h"
#include "network.h"
#include "playouts.h"
#include "practice.h"
#include "searcher.h"

#include "rival.h"

#define SPREAD 0.01f /* of the first weights */

static Network value, rival;

/* A line of JSON: the round's first spot, and each move with the hand left and its two values. */
static void show(const Round *round) {
    const Spot *s = round->spots;
    printf("[%d,%" PRIu64 ",%" PRIu64 ",%d,%d,[%d,%d],[%d,%d],%d", s->rules, s->loose, s->hidden, s->rounds,
           s->taker, s->cards[0], s->cards[1], s->spades[0], s->spades[1], s->lead);
    for (int n = 0; n < 8; n++) {
        Cards hand = 0;
        for (int later = n + 2; later < 8; later += 2) hand |= round->moves[later].card;
        Move move = round->moves[n];
        printf(",[%" PRIu64 ",%" PRIu64 ",%d,%d,%" PRIu64 ",%f,%f]", move.card, move.touched, move.value,
               move.multiple, hand, evaluate(&value, s + n + 1, n & 1, hand), evaluate(&rival, s + n + 1, n & 1, hand));
    }
    puts("]");
}

static int save(const Network *network, const char *path) {
    FILE *file = fopen(path, "wb");
    return file && fwrite(network->rows, sizeof network->rows, 1, file) == 1 && !fclose(file);
}

int main(int argc, char **argv) {
    if (argc != 6) return 2;
    long deals = atol(argv[1]);
    seed = atol(argv[2]);
    FILE *scores = fopen(argv[3], "rb");
    Lesson *lessons = malloc(deals * sizeof(Lesson));
    if (!lessons || !scores || fread(&fitted, sizeof fitted, 1, scores) != 1 || fgetc(scores) != EOF) return 2;
    for (int row = 0; row < ROWS; row++)
        for (int i = 0; i < UNITS; i++) value.rows[row].parts[i / 16][i % 16] = SPREAD * (2 * chance() - 1);

    practise(&value, NULL, deals / 3, 9e-5f);
    watch(&value, lessons, deals);
    memcpy(rival.rows, value.rows, sizeof rival.rows);
    imitate(&rival, lessons, deals, 10 * deals);
    practise(&value, &rival, deals, 7e-5f);

    for (int deal = 0; deal < 20; deal++)
        for (Spot spot = first_spot(some_rules()); spot.rounds > 1;) {
            Round round;
            for (begin(&round, spot); round.played < 8; spot = round.spots[round.played])
                record(&round, move_of(&value, &round, TEMPERATURE));
            show(&round);
        }
    return !save(&value, argv[4]) || !save(&rival, argv[5]);
}
