<?xml version="1.0" encoding="UTF-8"?>
<actions>
    <action>
        <triggers><keyphrase>read</keyphrase><keyphrase>study</keyphrase></triggers>
        <subjects><entity>notice</entity></subjects>
        <consumed/>
        <produced/>
        <narration>"Gone out with the boats. If I am late, somebody light the beacon: it wants oil and a flame. The cat has my key."</narration>
    </action>
    <action>
        <triggers><keyphrase>bail</keyphrase><keyphrase>empty</keyphrase><keyphrase>bail out</keyphrase></triggers>
        <subjects><entity>punt</entity><entity>bucket</entity></subjects>
        <consumed><entity>punt</entity></consumed>
        <produced><entity>skiff</entity><entity>wreck</entity></produced>
        <narration>Forty buckets later the punt floats like a skiff, and can take you out to the wreck.</narration>
    </action>
    <action>
        <triggers><keyphrase>feed</keyphrase><keyphrase>give</keyphrase><keyphrase>offer</keyphrase></triggers>
        <subjects><entity>cat</entity><entity>kipper</entity></subjects>
        <consumed><entity>kipper</entity></consumed>
        <produced><entity>key</entity></produced>
        <narration>The cat considers, rises, and drags the kipper under the racks. She was lying on a key.</narration>
    </action>
    <action>
        <triggers><keyphrase>stroke</keyphrase><keyphrase>pet</keyphrase></triggers>
        <subjects><entity>cat</entity></subjects>
        <consumed/>
        <produced/>
        <narration>She allows it, but does not get up. Her eyes are on the smoking racks.</narration>
    </action>
    <action>
        <triggers><keyphrase>light</keyphrase><keyphrase>kindle</keyphrase></triggers>
        <subjects><entity>lantern</entity><entity>embers</entity></subjects>
        <consumed><entity>lantern</entity></consumed>
        <produced><entity>flame</entity></produced>
        <narration>You blow on the embers until the wick catches. You set the flame down to shake out your fingers.</narration>
    </action>
    <action>
        <triggers><keyphrase>shoo</keyphrase><keyphrase>chase</keyphrase><keyphrase>push</keyphrase></triggers>
        <subjects><entity>swan</entity></subjects>
        <consumed><entity>health</entity></consumed>
        <produced/>
        <narration>The swan unfolds, and hits you like a slammed gate. It might be bribed, but not bullied.</narration>
    </action>
    <action>
        <triggers><keyphrase>feed</keyphrase><keyphrase>give</keyphrase><keyphrase>offer</keyphrase><keyphrase>throw</keyphrase></triggers>
        <subjects><entity>swan</entity><entity>biscuit</entity></subjects>
        <consumed><entity>swan</entity><entity>biscuit</entity></consumed>
        <produced><entity>plank</entity></produced>
        <narration>You skim the biscuit far over the mud. The swan sails after it, and leaves the plank bare.</narration>
    </action>
    <action>
        <triggers><keyphrase>span</keyphrase><keyphrase>bridge</keyphrase><keyphrase>cross</keyphrase><keyphrase>lay</keyphrase></triggers>
        <subjects><entity>creek</entity><entity>plank</entity></subjects>
        <consumed><entity>plank</entity></consumed>
        <produced><entity>tower</entity></produced>
        <narration>The plank just reaches. The way to the tower is open.</narration>
    </action>
    <action>
        <triggers><keyphrase>haul</keyphrase><keyphrase>pull</keyphrase><keyphrase>open</keyphrase><keyphrase>tie</keyphrase></triggers>
        <subjects><entity>hatch</entity><entity>rope</entity></subjects>
        <consumed><entity>rope</entity></consumed>
        <produced><entity>hold</entity></produced>
        <narration>You reeve the rope through the ring and lean back. The hatch comes up, and you hang the rope down into the hold.</narration>
    </action>
    <action>
        <triggers><keyphrase>catch</keyphrase><keyphrase>stroke</keyphrase><keyphrase>pet</keyphrase><keyphrase>poke</keyphrase></triggers>
        <subjects><entity>conger</entity></subjects>
        <consumed><entity>health</entity><entity>health</entity></consumed>
        <produced/>
        <narration>The conger takes hold of your hand, and is slow to give it back.</narration>
    </action>
    <action>
        <triggers><keyphrase>eat</keyphrase><keyphrase>chew</keyphrase></triggers>
        <subjects><entity>samphire</entity></subjects>
        <consumed><entity>samphire</entity></consumed>
        <produced><entity>health</entity></produced>
        <narration>It tastes of the whole North Sea, and you feel better for it.</narration>
    </action>
    <action>
        <triggers><keyphrase>unlock</keyphrase><keyphrase>open</keyphrase></triggers>
        <subjects><entity>door</entity><entity>key</entity></subjects>
        <consumed><entity>key</entity></consumed>
        <produced><entity>gallery</entity></produced>
        <narration>The key turns, and will not come out again. Steps wind up to the gallery.</narration>
    </action>
    <action>
        <triggers><keyphrase>light</keyphrase><keyphrase>kindle</keyphrase><keyphrase>fill</keyphrase></triggers>
        <subjects><entity>beacon</entity><entity>oil</entity><entity>flame</entity></subjects>
        <consumed><entity>beacon</entity><entity>oil</entity></consumed>
        <produced><entity>blaze</entity><entity>keeper</entity></produced>
        <narration>Oil, then flame, and the dark goes back a mile. One by one the boats come over the bar, and the keeper climbs up to thank you. All are home.</narration>
    </action>
    <action>
        <triggers><keyphrase>shout</keyphrase><keyphrase>call out</keyphrase></triggers>
        <subjects/>
        <consumed/>
        <produced/>
        <narration>A curlew answers.</narration>
    </action>
</actions>
