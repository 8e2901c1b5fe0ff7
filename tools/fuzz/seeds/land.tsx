<tileset firstgid="1" name="land" tilewidth="16" tileheight="16" tilecount="4" columns="4">
 <tile id="0">
  <properties>
   <property name="terrain" value="grass"/>
  </properties>
 </tile>
 <tile id="1" type="water"/>
 <tile id="3" type="mine"/>
 <wangsets>
  <wangset name="cliffs" type="corner" tile="-1">
   <wangcolor name="rock" color="#000000" tile="-1" probability="1"/>
   <wangtile tileid="2" wangid="0,1,0,1,0,1,0,1"/>
  </wangset>
 </wangsets>
</tileset>
